from flowstudio.recipes.base import Settings


class PrepareSettings(Settings):
    pass
