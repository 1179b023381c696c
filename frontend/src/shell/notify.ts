import { notifications } from "@mantine/notifications";

export function notifyError(error: Error) {
  const classNames = { description: "message" };
  notifications.show({ color: "red", message: error.message, autoClose: 10_000, classNames });
}

export function notify(message: string) {
  notifications.show({ message, autoClose: 2500 });
}
