
// A stored picture shows at once. Its frames are loaded only when it nears the screen.
const nearby = new IntersectionObserver(
  (changes) => {
    for (const { target } of changes.filter((change) => change.isIntersecting)) {
      nearby.unobserve(target);
      document.head.append(Object.assign(document.createElement("script"), { src: target.dataset.recording }));
    }
  },
  { rootMargin: "300px" },
);
for (const explorer of document.querySelectorAll("[data-recording]")) nearby.observe(explorer);
