"""The Celery application. It only carries hints: the database knows what is to be run."""

import warnings

from celery import Celery, signals
from django.conf import settings

from flowstudio.site import vital_signs
from flowstudio.site.environment import channel_layers

# Its advice names an option of the celery command, which our users never run.
warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")

app = Celery(
    "flowstudio",
    task_cls="flowstudio.site.holding:HoldingTask",
    include=[
        "flowstudio.jobs.tasks",
        "flowstudio.retention.tasks",
        "flowstudio.scenarios.tasks",
        "flowstudio.scenarios.reporting.tasks",
        "flowstudio.scenarios.triggers.tasks",
        "flowstudio.site.stopping",
    ],
)
app.set_default()
app.conf.update(
    CELERY_DB_REUSE_MAX=1000,
    accept_content=["json"],
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_default_queue="flowstudio",
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_lost_wait=1,
    worker_prefetch_multiplier=1,
    worker_proc_alive_timeout=60,
    worker_redirect_stdouts=False,
)
app.steps["consumer"].add(vital_signs.ConsumerSign)
signals.worker_process_init.connect(vital_signs.start_slot_sign)


@signals.task_prerun.connect  # type: ignore[untyped-decorator]
def _before_a_task(**_: object) -> None:
    from flowstudio.framework.database import work_in_background

    work_in_background()


def use_broker(redis_url: str | None) -> None:
    """Route tasks and live events through Redis, or through this process's memory."""
    settings.REDIS_URL = redis_url
    settings.CHANNEL_LAYERS = channel_layers(redis_url)
    # A busy worker must not sit on a message that an idle one could take.
    app.conf.worker_disable_prefetch = redis_url is not None
    if redis_url is None:
        # Nothing connects to this host, but kombu warns of a URL that has none.
        app.conf.broker_url = "memory://localhost/"
        app.conf.broker_transport_options = {"polling_interval": 0.01}
    else:
        app.conf.broker_url = redis_url.replace("unix://", "redis+socket://", 1)
        app.conf.broker_transport_options = {"socket_connect_timeout": 2, "max_retries": 0}


use_broker(settings.REDIS_URL)
