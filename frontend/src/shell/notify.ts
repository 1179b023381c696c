import { notifications } from "@mantine/notifications";

export function notifyError(error: Error) {
  const classNames = { description: "message" };
  notifications.show({ color: "red", message: error.message, autoClose: 10_000, classNames });
}

let last = "";

/** Takes the place of the one before. */
export function notify(message: string) {
  notifications.hide(last);
  last = notifications.show({ message, autoClose: 2500 });
}
