import gc

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "flowstudio.site"

    def ready(self) -> None:
        # A large plan is a million small objects and no cycle. At Python's own threshold, the
        # collector walks over them again and again.
        gc.set_threshold(100_000)
