// A small game that goes through most of the Kontra library.
setTimeout(() => {
  const { Animation, Button, GameLoop, Grid, Pool, Quadtree, Scene, Sprite, SpriteSheet, Text } = kontra;
  const { TileEngine, Vector, collides, emit, keyPressed, on, onKey, onPointer, rand, track } = kontra;

  const image = Object.assign(document.createElement("canvas"), { width: 32, height: 32 });
  const pen = image.getContext("2d");
  for (const [index, colour] of ["teal", "gold", "plum", "peru"].entries()) {
    pen.fillStyle = colour;
    pen.fillRect((index % 2) * 16, (index >> 1) * 16, 15, 15);
  }

  kontra.initInput();
  kontra.seedRand("stage");
  onKey(["space", "enter"], (event) => emit("fire", event.code));
  onPointer("down", () => console.log(kontra.getPointer().x));
  on("fire", console.log);
  kontra.setStoreItem("best", { score: 3 });

  const arrow = Vector(3, 4).add(Vector(1, 2)).scale(2).subtract(Vector(1, 1));
  console.log(
    kontra.getStoreItem("best"),
    arrow.normalize().x,
    arrow.angle(Vector(1, 0)),
    arrow.distance(Vector()),
  );
  console.log(
    kontra.rotatePoint({ x: 1, y: 2 }, kontra.degToRad(30)),
    kontra.movePoint({ x: 1, y: 2 }, 1, 5),
  );
  console.log(
    kontra.lerp(1, 5, 0.3),
    kontra.inverseLerp(1, 5, 2),
    kontra.clamp(0, 1, 2),
    kontra.randInt(1, 99),
  );

  const animations = {
    walk: { frames: "0..3", frameRate: 20 },
    rest: { frames: [2, 1], frameRate: 5, loop: false },
  };
  const sheet = SpriteSheet({ image, frameWidth: 16, frameHeight: 16, animations });
  const hero = Sprite({ x: 60, y: 90, anchor: { x: 0.5, y: 0.5 }, animations: sheet.animations, scaleX: 2 });
  hero.addChild(Sprite({ x: 12, radius: 4, color: "red", opacity: 0.6 }));
  track(hero);

  const label = Text({
    text: "score and more words",
    font: "12px monospace",
    width: 70,
    strokeColor: "blue",
  });
  const button = Button({ text: { text: "go", font: "14px monospace" }, color: "silver", padX: 4, padY: 2 });
  const grid = Grid({ x: 200, y: 20, flow: "grid", numCols: 2, colGap: 5, children: [label, button] });
  const data = Array.from({ length: 400 }, (_, index) => (index * 7) % 5);
  const tiles = TileEngine({
    tilewidth: 16,
    tileheight: 16,
    width: 25,
    height: 16,
    tilesets: [{ firstgid: 1, image }],
    layers: [{ name: "ground", data }],
  });
  const scene = Scene({ id: "level", objects: [hero, grid], sortFunction: kontra.depthSort });
  const sparks = Pool({ create: Sprite, maxSize: 40 });
  const tree = Quadtree();
  const blink = Animation({ spriteSheet: sheet, frames: [0, 3], frameRate: 9 });

  let step = 0;
  GameLoop({
    blur: true,
    update(seconds) {
      hero.dx = keyPressed("arrowright") - keyPressed("arrowleft");
      hero.rotation += 0.05;
      sparks.get({
        x: hero.x,
        y: 90,
        dx: rand() * 6 - 2,
        dy: -3,
        ddy: 0.2,
        ttl: 30,
        width: 3,
        height: 3,
        color: "navy",
      });
      for (const part of [sparks, scene, blink]) part.update(seconds);
      tiles.sx = step;
      tree.clear();
      tree.add(sparks.getAliveObjects());
      if (++step % 20 > 0) return;
      hero.playAnimation(step % 40 ? "rest" : "walk");
      button[step % 40 ? "disable" : "enable"]();
      tiles.setTileAtLayer("ground", { row: 2, col: step / 20 }, 2);
      scene.lookAt(hero);
      label.text = `score\n${step}`;
      const hits = tree.get(hero).filter((spark) => collides(spark, hero));
      console.log(hits.length, tiles.layerCollidesWith("ground", hero), tiles.tileAtLayer("ground", hero));
    },
    render() {
      for (const part of [tiles, scene, sparks]) part.render();
      blink.render({ x: 5, y: 5 });
    },
  }).start();
}, 20);
