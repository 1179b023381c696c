from flowstudio.recipes.base import Settings


class WindowSettings(Settings):
    pass
