// Draws arrows over the threads and the arrays.

/** @param {Arrow[]} arrows */
function drawArrows(arrows) {
  const canvas = byId("arrows", SVGSVGElement);
  const frame = canvas.getBoundingClientRect();
  /** @param {Element} element */
  const centreOf = (element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return { x: left + width / 2 - frame.left, y: top + height / 2 - frame.top, width, height };
  };
  const leftmost = Math.min(
    ...arrows.flatMap(({ from, label }) => (from && label ? centreOf(from).x : [])),
  );
  const drawn = arrows.flatMap(({ from, to, kind, label }, number) => {
    if (!from || !to) return [];
    const [start, end] = [centreOf(from), centreOf(to)];
    // Arrows with labels bend apart, so that both of a race can be seen.
    const isLeft = start.x === leftmost;
    const bend = label ? (isLeft ? -0.15 : 0.15) : 0.06;
    const middle = {
      x: (start.x + end.x) / 2 + bend * (end.y - start.y),
      y: (start.y + end.y) / 2 - bend * (end.x - start.x),
    };
    /** @param {typeof start} point */
    const rimOf = ({ x, y, width, height }) => {
      const share =
        Math.min(width / Math.abs(middle.x - x), height / Math.abs(middle.y - y), 1) / 2;
      return `${x + share * (middle.x - x)} ${y + share * (middle.y - y)}`;
    };
    const degrees = (Math.atan2(end.y - middle.y, end.x - middle.x) * 180) / Math.PI;
    const group = shape("g", { class: kind });
    group.append(
      shape("path", { d: `M${rimOf(start)}Q${middle.x} ${middle.y} ${rimOf(end)}` }),
      shape("polygon", {
        points: "1,0 -10,5 -10,-5",
        transform: `translate(${rimOf(end)}) rotate(${degrees})`,
      }),
    );
    if (!label) return [group];
    const width = 8 * label.length;
    const x = Math.min(isLeft ? Math.max(start.x - width, 0) : start.x + 20, frame.width - width);
    return [group, shape("text", { x, y: start.y + 30 + 17 * number }, label)];
  });
  canvas.replaceChildren(...drawn.sort((a, b) => a.tagName.localeCompare(b.tagName))); // Labels lie on top.
}
