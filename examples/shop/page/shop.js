const list = /** @type {HTMLElement} */ (document.getElementById("orders"));
const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));

async function showOrders() {
  const response = await fetch("/api/orders").catch(() => null);
  if (!response?.ok) return;
  /** @type {{id: number, settled: boolean}[]} */
  const orders = await response.json();
  list.replaceChildren(...orders.map(({ id, settled }) => {
    const row = document.createElement("li");
    const state = Object.assign(document.createElement("span"), { className: "muted", textContent: settled ? "Paid" : "Settling…" });
    row.append(`Order ${id} · Night Shift`, state);
    return row;
  }));
}

async function buy() {
  const response = await fetch("/api/payments", { method: "POST" }).catch(() => null);
  if (response?.ok) problem.textContent = "";
  // A click can beat the banner. The gate's refusal says why, in words fit for a customer.
  else if (response?.status === 503) problem.textContent = (await response.json()).detail;
  else problem.textContent = "We could not take your order.";
  await showOrders();
}

document.getElementById("buy")?.addEventListener("click", buy);
setInterval(showOrders, 2_000);
void showOrders();
