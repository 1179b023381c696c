from flowstudio.recipes.base import Settings


class SortSettings(Settings):
    pass
