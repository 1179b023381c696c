// The pages that Django renders by itself take the theme that was chosen in the studio.
const chosen = localStorage.getItem("mantine-color-scheme-value") ?? "auto";
const dark =
  chosen === "auto" ? matchMedia("(prefers-color-scheme: dark)").matches : chosen === "dark";
document.documentElement.dataset.mantineColorScheme = dark ? "dark" : "light";
