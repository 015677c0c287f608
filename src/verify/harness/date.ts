export const EPOCH = Date.UTC(2024, 5, 15, 10, 9, 8);

/** `readClock` gives the milliseconds since the replay began. */
export function installDate(readClock: () => number): void {
  const now = (): number => EPOCH + Math.floor(readClock());
  Date.now = now;
  window.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (target, args, subclass) => Reflect.construct(target, args.length ? args : [now()], subclass),
    apply: () => new Date(now()).toString(),
  });
}
