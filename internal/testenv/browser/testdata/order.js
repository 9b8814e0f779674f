const line = document.querySelector("#status");
line.textContent = "The script ran.";

document.querySelector("#later").addEventListener("click", () => {
  if (confirm("Really?")) setTimeout(() => (line.textContent = "Put off."), 200);
});
document.querySelector("#notes").addEventListener("input", ({ target }) => {
  line.textContent = `Preview: ${target.value}`;
});
