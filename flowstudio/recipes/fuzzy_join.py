from flowstudio.recipes.base import Settings


class FuzzyJoinSettings(Settings):
    pass
