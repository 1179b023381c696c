import { type CSSVariablesResolver, createTheme } from "@mantine/core";

/** Mantine's colours are ten shades each, light to dark. Filled controls take the seventh. */
function shades(list: string) {
  type Ten = [string, string, string, string, string, string, string, string, string, string];
  return list.split(" ").map((hex) => `#${hex}`) as Ten;
}

export const theme = createTheme({
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  black: "#0f172a",
  primaryShade: 6,
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  fontSizes: { xs: "12px", sm: "13.5px", md: "14px", lg: "16px", xl: "18px" },
  headings: { fontWeight: "650", sizes: { h1: { fontSize: "22px" }, h2: { fontSize: "16px" } } },
  colors: {
    blue: shades("eff4ff dbe6fe bfd3fe 93b4fd 6090fa 3b76f6 2563eb 1d4ed8 1e40af 1e3a8a"),
    dark: shades("e5eaf2 c5cedc 9aa8bd 8594ab 3d4b63 2a3548 1c2535 161d2b 0f1520 0a0e16"),
    gray: shades("f8fafc f1f5f9 e9eef5 e2e8f0 cbd5e1 7c8ba1 5b6b82 475569 334155 1e293b"),
    red: shades("fef2f2 fee2e2 fecaca fca5a5 f87171 ef4444 c81e1e b91c1c 991b1b 7f1d1d"),
    green: shades("f0fdf4 dcfce7 bbf7d0 86efac 4ade80 22c55e 15803d 166534 14532d 14532d"),
    yellow: shades("fffbeb fef3c7 fde68a fcd34d fbbf24 f59e0b b45309 92400e 92400e 78350f"),
  },
  components: {
    Button: { styles: { root: { fontWeight: 550 } } },
    Modal: {
      defaultProps: {
        radius: "lg",
        padding: "lg",
        closeOnClickOutside: false,
        // The page itself never scrolls, and the lock would restyle all of it twice.
        lockScroll: false,
        closeButtonProps: { "aria-label": "Close" },
        overlayProps: { color: "#0f172a", backgroundOpacity: 0.28 },
        yOffset: 72,
      },
      styles: {
        title: { fontSize: 17, fontWeight: 650, overflowWrap: "anywhere" },
        // A shadow does not show on the dark theme.
        content: { outline: "1px solid var(--line)" },
      },
    },
    Menu: { defaultProps: { shadow: "lg", withInitialFocusPlaceholder: false } },
    Notification: { defaultProps: { withBorder: true } },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: "right" } },
    Tooltip: { defaultProps: { multiline: true, maw: 320, openDelay: 250, fz: "xs" } },
  },
});

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: { "--mantine-color-dimmed": "var(--muted)", "--mantine-color-placeholder": "#66758c" },
  dark: {
    "--mantine-color-error": "var(--bad)",
    "--mantine-color-blue-light": "color-mix(in srgb, var(--accent) 22%, var(--surface))",
    "--mantine-color-blue-light-hover": "color-mix(in srgb, var(--accent) 30%, var(--surface))",
    "--mantine-color-anchor": "var(--accent)",
  },
});
