export const SAMPLE_TEXT = `Tokenizers turn text into numbers, and back again.
Drop a tokenizer.json here to see what yours makes of this:
    total = 1234567 * 3.14
Hello, café, 你好, नमस्ते, مرحبا 🙂`;
