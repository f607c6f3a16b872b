# Put POSTGRES_PASSWORD, COUNTERSIGN_BASE_URL and any other settings in .env, then: docker compose up -d

x-countersign: &countersign
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgresql://countersign:${POSTGRES_PASSWORD:?Set it in .env}@postgres/countersign
    REDIS_URL: redis://redis/0
  volumes:
    - data:/data
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}
  restart: unless-stopped
  stop_grace_period: 20s

services:
  migrate:
    <<: *countersign
    command: migrate
    depends_on:
      postgres: {condition: service_healthy}
    restart: "no"

  web:
    <<: *countersign
    command: serve --no-worker --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]

  worker:
    <<: *countersign
    command: worker --queues extraction delivery

  # The periodic jobs: syncs, polls, digests, retention and roll-ups.
  scheduler:
    <<: *countersign
    command: worker --queues background

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, countersign]
      interval: 2s
      retries: 30
    restart: unless-stopped

  # It keeps nothing: the database is the queue's truth.
  redis:
    image: redis:7
    command: redis-server --save ""
    restart: unless-stopped

volumes:
  data:
  postgres:
