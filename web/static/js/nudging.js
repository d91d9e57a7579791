// Moving a grip over a picture, by mouse, finger or arrow keys. Distances are fractions of the picture.

const KEY_STEP = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function putAt(grip, point) {
  const [x, y] = point;
  grip.style.setProperty("--x", x);
  grip.style.setProperty("--y", y);
}

/** `move(dx, dy)` is called as the grip goes, and `drop()` when it is let go. */
export function nudgeable(grip, picture, move, drop = () => {}) {
  grip.onpointerdown = (down) => {
    const { width, height } = picture.getBoundingClientRect();
    let last = down;
    grip.setPointerCapture(down.pointerId);
    grip.onpointermove = (event) => {
      move((event.clientX - last.clientX) / width, (event.clientY - last.clientY) / height);
      last = event;
    };
    grip.onlostpointercapture = () => {
      grip.onpointermove = null;
      if (last !== down) drop();
    };
  };
  grip.onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    move(...ARROWS[event.key].map((way) => way * KEY_STEP * (event.shiftKey ? 5 : 1)));
  };
  grip.onkeyup = (event) => ARROWS[event.key] && drop();
  return grip;
}
