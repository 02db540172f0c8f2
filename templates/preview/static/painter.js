// Paints the server's draw lists on a canvas. All places are in the device's dp.

const LINE_HEIGHT = 1.25;
// A line may break after a space, or before a Chinese or Japanese letter.
const LINE_BREAKS = /(?<= )|(?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])/u;
const ALONG = { left: 0, top: 0, center: 0.5, right: 1, bottom: 1 };

export class Painter {
  #pictures = new Map();
  #frame = { items: [] };
  #requested = false;
  #width = 1;
  #scale = 1;

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d", { alpha: false });
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  /** Show a screen of `width` by `height` dp. The style sheet fits it into the window. */
  setScreen(width, height) {
    this.#width = width;
    this.canvas.style.setProperty("--width", width);
    this.canvas.style.setProperty("--height", height);
    this.#resize();
  }

  #resize() {
    const { width, height } = this.canvas.getBoundingClientRect();
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    this.#scale = this.canvas.width / this.#width;
    this.#paint();
  }

  show(frame) {
    this.#frame = frame;
    if (!this.#requested) requestAnimationFrame(() => this.#paint());
    this.#requested = true;
  }

  #paint() {
    const { pen, canvas } = this;
    this.#requested = false;
    pen.reset();
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.scale(this.#scale, this.#scale);
    const screen = pen.getTransform();
    for (const item of this.#frame.items) {
      pen.save();
      pen.beginPath();
      pen.rect(...item.clip);
      pen.clip();
      for (const [matrix, width, height] of item.tilted ?? []) {
        pen.transform(...matrix);
        pen.beginPath();
        pen.rect(0, 0, width, height);
        pen.clip();
        pen.setTransform(screen);
      }
      pen.transform(...item.matrix);
      pen.globalAlpha = item.opacity;
      if (item.type === "Image") this.#image(item);
      else if (item.type === "Text") this.#text(item);
      else this.#box(item);
      pen.restore();
    }
    for (const mark of this.#frame.marks ?? []) this.#mark(mark);
  }

  #image({ source, size }) {
    if (!this.#pictures.has(source)) {
      const onload = () => this.show(this.#frame);
      this.#pictures.set(source, Object.assign(new Image(), { onload, src: source }));
    }
    const picture = this.#pictures.get(source);
    if (picture.naturalWidth) this.pen.drawImage(picture, 0, 0, ...size);
  }

  #box({ size, backgroundColor, borderRadius }) {
    this.pen.fillStyle = css(backgroundColor);
    this.pen.beginPath();
    this.pen.roundRect(0, 0, ...size, borderRadius);
    this.pen.fill();
  }

  #text({ lines: paragraphs, size: [width, height], color, fontSize, fontWeight, textAlign, textAlignVertical }) {
    const { pen } = this;
    pen.font = `${fontWeight} ${fontSize}px "Amazon Ember", Helvetica, Arial, sans-serif`;
    pen.fillStyle = css(color);
    pen.textAlign = textAlign in ALONG ? textAlign : "left";
    pen.textBaseline = "middle";
    const lines = paragraphs.flatMap((paragraph) => this.#wrap(paragraph, width));
    const step = fontSize * LINE_HEIGHT;
    const top = (height - lines.length * step) * (ALONG[textAlignVertical] ?? 0);
    lines.forEach((line, row) => pen.fillText(line, width * ALONG[pen.textAlign], top + (row + 0.5) * step));
  }

  #wrap(paragraph, width) {
    const [first = "", ...words] = paragraph.split(LINE_BREAKS);
    const lines = [first];
    for (const word of words) {
      const longer = lines.at(-1) + word;
      if (this.pen.measureText(longer.trimEnd()).width > width) lines.push(word);
      else lines[lines.length - 1] = longer;
    }
    return lines.map((line) => line.trimEnd());
  }

  #mark({ box, anchor: [x, y], caption }) {
    const { pen } = this;
    const pixel = devicePixelRatio / this.#scale;
    pen.lineWidth = 1.5 * pixel;
    pen.strokeStyle = "#ff3df0";
    if (box) pen.strokeRect(...box);
    pen.fillStyle = "#000";
    pen.fillRect(x - 3.5 * pixel, y - 3.5 * pixel, 7 * pixel, 7 * pixel);
    pen.fillStyle = "#ffe94d";
    pen.fillRect(x - 2 * pixel, y - 2 * pixel, 4 * pixel, 4 * pixel);
    const [left, top] = box ?? [x, y];
    pen.font = `${11 * pixel}px monospace`;
    pen.fillStyle = "#000b";
    pen.fillRect(left, top - 16 * pixel, pen.measureText(caption).width + 6 * pixel, 15 * pixel);
    pen.fillStyle = "#fff";
    pen.fillText(caption, left + 3 * pixel, top - 5 * pixel);
  }
}

function css([red, green, blue, alpha]) {
  return `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
}
