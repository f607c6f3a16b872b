FROM python:3.12-slim

COPY . /src
RUN pip install --no-cache-dir -c /src/constraints.txt /src \
    && useradd --create-home countersign \
    && install -d -m 700 -o countersign /data

USER countersign
WORKDIR /data
ENV COUNTERSIGN_DATA_DIR=/data COUNTERSIGN_LOG_FORMAT=json COUNTERSIGN_LOG_LEVEL=INFO PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["countersign"]
CMD ["serve", "--host", "0.0.0.0"]
