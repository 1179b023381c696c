from flowstudio.recipes.base import Settings


class TopNSettings(Settings):
    pass
