from flowstudio.recipes.base import Settings


class SplitSettings(Settings):
    pass
