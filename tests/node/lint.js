// Reads APL documents by name, as one JSON object, and prints what apl-suggester finds in each.
const { StaticAplTemplateValidator } = require("apl-suggester");

async function main() {
  const findings = {};
  for (const [name, document] of Object.entries(JSON.parse(require("fs").readFileSync(0, "utf8")))) {
    findings[name] = await new StaticAplTemplateValidator().validate(document);
  }
  console.log(JSON.stringify(findings));
}

main();
