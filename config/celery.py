from celery import Celery
from django.conf import settings

_in_memory = settings.BROKER_URL == "memory://"
_broker = "memory://localhost" if _in_memory else settings.BROKER_URL  # Kombu warns of a URL with no host.

# No Django fix-up: the job runner looks after its own database connections.
app = Celery("countersign", broker=_broker, fixups=[])
app.conf.update(
    broker_connection_max_retries=None,
    broker_transport_options={"polling_interval": 0.02} if _in_memory else {},
    task_ignore_result=True,
    # A message is only a hint, which the sweep repeats: none is worth waiting for or holding back.
    task_publish_retry=False,
    worker_prefetch_multiplier=0,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)
app.set_default()
