// node validate_gltf.js VALIDATOR FILE.glb...
// Prints, as one JSON object, the errors that Khronos's validator finds in each file.

const fs = require("fs");
const [validatorFolder, ...files] = process.argv.slice(2);
const validator = require(validatorFolder);

async function main() {
    const errors = {};
    for (const file of files) {
        const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)));
        errors[file] = report.issues.messages
            .filter((issue) => issue.severity === 0)
            .map((issue) => `${issue.code} at ${issue.pointer}: ${issue.message}`);
    }
    console.log(JSON.stringify(errors));
}

main();
