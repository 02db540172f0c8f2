// node steer.js MODULES MODEL LOCALE URL SKILL_ID UTTERANCE...
// Has virtual-alexa launch a skill and say each utterance, and prints the responses.
const [modules, model, locale, url, skillId, ...utterances] = process.argv.slice(2);
const { VirtualAlexa } = require(`${modules}/virtual-alexa`);
const APL = "Alexa.Presentation.APL";

async function main() {
  const alexa = VirtualAlexa.Builder()
    .interactionModelFile(model)
    .locale(locale)
    .skillURL(url)
    .applicationID(skillId)
    .create();
  // virtual-alexa predates APL, so this adds what a device with a screen would.
  let token;
  alexa.filter(({ context }) => {
    context.System.device.supportedInterfaces[APL] = { runtime: { maxVersion: "2024.1" } };
    if (token) context[APL] = { token };
  });
  const responses = [(await alexa.launch()).response];
  token = responses[0].directives[0].token;
  for (const utterance of utterances) responses.push((await alexa.utter(utterance)).response);
  console.log(JSON.stringify(responses));
}

main();
