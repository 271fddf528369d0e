// The pictures and the model, which the report holds as base64.

import type { Sources } from "../viewer/Scene.tsx";

const urls = new Map<string, string>();

function bytesOf(element: Element): Uint8Array<ArrayBuffer> {
  const letters = atob(element.textContent);
  const bytes = new Uint8Array(letters.length);
  for (let k = 0; k < bytes.length; k++) bytes[k] = letters.charCodeAt(k);
  return bytes;
}

export const embedded: Sources = {
  picture({ digest }) {
    const element = document.getElementById(`picture-${digest}`);
    if (element && !urls.has(element.id)) {
      urls.set(
        element.id,
        URL.createObjectURL(new Blob([bytesOf(element)], { type: "image/jpeg" })),
      );
    }
    return urls.get(element?.id ?? "");
  },
  model: async () => bytesOf(document.getElementById("model") as Element).buffer,
};
