import { h } from "../dom.js";
import { capital } from "../format.js";

export function signInForm(trouble, enter) {
  const onsubmit = (event) => {
    event.preventDefault();
    enter(event.target.elements.credential.value.trim());
    event.target.reset();
  };
  return h(
    "form.panel.padded.sign-in",
    { onsubmit },
    h("div.brand", {}, h("img", { src: "console/icon.svg", alt: "" }), "Strait"),
    h(
      "p",
      {},
      "Run ",
      h("code", {}, "strait console"),
      " for a link that signs you in, or give a token or the cluster's secret.",
    ),
    h("input", {
      name: "credential",
      type: "password",
      placeholder: "Token or secret",
      "aria-label": "Token or secret",
      required: true,
      autofocus: true,
    }),
    h("button.primary", {}, "Sign in"),
    trouble && h("p.text.bad", { role: "alert" }, capital(trouble)),
  );
}
