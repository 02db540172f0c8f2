// Reads APL documents by name, as one JSON object, and prints what apl-suggester finds in each.
const { StaticAplTemplateValidator } = require("apl-suggester");

async function main() {
  const findings = {};
  for (const [name, document] of Object.entries(JSON.parse(require("fs").readFileSync(0, "utf8")))) {
    // validate() skips the commands, and says nothing, if a number in `resources` is an expression.
    const validator = new StaticAplTemplateValidator();
    const found = [...(await validator.validate(document)), ...validator.validateCommands(document)];
    findings[name] = [...new Map(found.map((each) => [each.path + each.errorMessage, each])).values()];
  }
  console.log(JSON.stringify(findings));
}

main();
