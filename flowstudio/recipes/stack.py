from flowstudio.recipes.base import Settings


class StackSettings(Settings):
    pass
