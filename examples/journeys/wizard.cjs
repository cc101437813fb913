// A set-up wizard in Inquirer. JOURNEY_BUG plants a bug.
const { writeFileSync } = require("node:fs");
const { setTimeout: delay } = require("node:timers/promises");
const { input, password, select } = require("@inquirer/prompts");

const bug = process.env.JOURNEY_BUG;

async function validate(name) {
  await delay(500); // As slow as a server. Keys that are typed meanwhile are lost.
  return name.length >= 3 || "Name too short";
}

async function main() {
  const name = await input({ message: "Your name", validate });
  const region = await select({ message: "Region", choices: ["us-east", "eu-west", "ap-south"] });
  const key = await (bug === "draws-password" ? input : password)({ message: "API key", mask: true });
  writeFileSync("config.json", JSON.stringify({ name, region: bug === "saves-wrong" ? "us-east" : region }));
  console.log(`Saved, with a key of ${key.length} characters`);
}

main();
