from django.apps import AppConfig


class ScenariosConfig(AppConfig):
    name = "flowstudio.scenarios"

    def ready(self) -> None:
        from flowstudio.projects.events import flow_changed
        from flowstudio.scenarios.triggers.arming import follow_change

        flow_changed.connect(follow_change)
