export const LONGEST_TEXT = 32 * 2 ** 20;

/**
 * A file's text, line ends untouched: UTF-8, or UTF-16 after a byte order mark.
 * @param {File} file
 * @returns {Promise<string>}
 */
export async function readText(file) {
  if (file.size > LONGEST_TEXT) {
    throw new Error(`${file.name} is over the page's limit of 32 MB of text.`);
  }
  // Unlike `Blob.text`, a FileReader heeds a byte order mark.
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}
