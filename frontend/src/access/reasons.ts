export const VIEW_ONLY =
  "You are a viewer here: you can explore and download, but not edit or build. An owner can change your role in Settings.";

export const NO_PYTHON = "Your account may not write Python";
