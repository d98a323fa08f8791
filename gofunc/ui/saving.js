// Saves the file that it is given, once, however often it is drawn.
const saved = (window.gofuncSavedFiles ??= new Set());

export default function ({ data }) {
  if (saved.has(data.click)) return;
  saved.add(data.click);
  const text = atob(data.base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = data.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
