// A link to evidence opens the table that holds it. No link leads into offensive text.
document.addEventListener("click", ({ target }) => {
  const link = target.closest(".claims a, .effect a");
  const block = link && document.getElementById(decodeURIComponent(link.hash.slice(1)))?.closest("details");
  if (block) block.open = true;
});
