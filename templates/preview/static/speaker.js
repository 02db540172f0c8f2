// Plays what the document's Video components play, and reads out what Alexa says.

export class Speaker {
  #players = new Map();
  #muted = false;
  #held = false;

  /** `player` names a Video. A change with no `url` stops it. */
  change({ player, url, loop }) {
    this.#players.get(player)?.pause();
    this.#players.delete(player);
    if (!url) return;
    const onended = () => this.change({ player });
    this.#players.set(player, Object.assign(new Audio(url), { loop, muted: this.#muted, onended }));
    this.resume();
  }

  /** A browser refuses to play before the first click or key, so each of those tries again. */
  resume() {
    if (!this.#held) for (const audio of this.#players.values()) audio.play().catch(() => {});
  }

  hold(held) {
    this.#held = held;
    if (held) for (const audio of this.#players.values()) audio.pause();
    this.resume();
  }

  mute(muted) {
    this.#muted = muted;
    for (const audio of this.#players.values()) audio.muted = muted;
    if (muted) this.interrupt();
  }

  stop() {
    this.stopPlayers();
    this.interrupt();
  }

  /** Stop reading out. */
  interrupt() {
    window.speechSynthesis?.cancel();
  }

  stopPlayers() {
    for (const player of [...this.#players.keys()]) this.change({ player });
  }

  say(text, locale) {
    // Only a voice on this machine: the others would send the text to a service.
    const voices = window.speechSynthesis?.getVoices() ?? [];
    const voice = voices.find((voice) => voice.localService && voice.lang.startsWith(locale.slice(0, 2)));
    if (voice && !this.#muted) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice }));
  }
}
