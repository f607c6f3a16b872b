from celery import Celery
from django.conf import settings

# No Django fix-up: the job runner looks after its own database connections.
app = Celery("countersign", broker=settings.BROKER_URL, fixups=[])
app.conf.update(
    broker_connection_max_retries=None,
    broker_transport_options={"polling_interval": 0.02} if settings.BROKER_URL == "memory://" else {},
    task_ignore_result=True,
    # A message is only a hint, which the sweep repeats: none is worth waiting for or holding back.
    task_publish_retry=False,
    worker_prefetch_multiplier=0,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)
app.set_default()
