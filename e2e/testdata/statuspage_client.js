// Prints what statuspage.js reads from each endpoint of the page at the origin given.
import { Statuspage } from "statuspage.js";

const client = new Statuspage("unused");
// The client has no option for the origin, which it makes from the page's id.
const { defaults } = client.axios;
defaults.baseURL = process.argv[2] + new URL(defaults.baseURL).pathname;

/** Marks what the client has taken for a time. */
function markDates(key, value) {
  return this[key] instanceof Date ? `Date(${value})` : value;
}

const answers = {};
for (const method of process.argv.slice(3)) {
  answers[method] = await client[method]();
}
console.log(JSON.stringify(answers, markDates));
