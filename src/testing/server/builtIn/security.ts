import { listOf } from "../document.js"
import type { Part } from "./fields.js"

/** That of a Pod, or of a container. */
export const checkSecurityContext = (context: Part): void => {
  if (!context.isSet) return
  for (const id of ["runAsUser", "runAsGroup", "fsGroup"]) context.at(id).between(0, 2 ** 31 - 1)
  context.at("fsGroupChangePolicy").oneOf("OnRootMismatch", "Always")
  if (context.at("seccompProfile").isSet) {
    const [type, file] = [context.at("seccompProfile.type"), context.at("seccompProfile.localhostProfile")]
    if (type.required()) type.oneOf("Localhost", "RuntimeDefault", "Unconfined")
    if (type.text === "Localhost") file.required()
    else if (file.isSet) file.refuse("Invalid", "can only be set when the type is Localhost")
  }
  const escalates =
    context.at("privileged").value || listOf(context.at("capabilities.add").value).includes("CAP_SYS_ADMIN")
  if (escalates && context.at("allowPrivilegeEscalation").value === false)
    context.refuse("Invalid", "`allowPrivilegeEscalation` cannot be false with `privileged` or CAP_SYS_ADMIN")
}
