"""Turns Google's Discovery documents into the OpenAPI 3.1 files under openapi/.

Only the shape carries over: paths, method ids, fields, types, enums and output-only marks.

    pip download --no-deps google-api-python-client==2.204.1
    python3 xtask/generate_openapi.py google_api_python_client-2.204.1-py3-none-any.whl
"""

import json
import re
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CLIENT_VERSION = "2.204.1"
OUTPUT = Path(__file__).resolve().parent.parent / "openapi"

DNS = r"dns\.(changes|managedZones|policies|resourceRecordSets)\.|managedZoneOperations\.get"
GKE_HUB = r"\.(features|fleets|memberships|scopes|scopes\.rbacrolebindings)\.\w+$|operations\.get"
NETWORK_CONNECTIVITY = r"\.(hubs|hubs\.groups|spokes|internalRanges)\.\w+$|operations\.get"
NETWORK_SECURITY = (
    r"\.(addressGroups|backendAuthenticationConfigs|securityProfile\w+|\w+TlsPolicies|gatewaySecurityPolicies)\.|"
    r"\.mirroring\w+\.|operations\.get"
)
NETWORK_SERVICES = r"\.(gateways|tlsRoutes)\.\w+$|operations\.get"
SERVICE_DIRECTORY = r"\.namespaces\.(services\.)?(?!resolve)\w+$"

# Each API, with a pattern for the methods to describe in full. The others keep only their route and id, which is
# enough to answer 501 with a name.
APIS: dict[str, str] = {
    "compute.v1": "",
    "compute.beta": "",
    "container.v1": "",
    "container.v1beta1": "",
    "artifactregistry.v1": r"\.repositories\.\w+$|operations\.get",
    "certificatemanager.v1": r"\.(certificates|certificateMaps|dnsAuthorizations|trustConfigs)\.|operations\.get",
    "cloudbilling.v1": r"\.projects\.\w+BillingInfo|\.billingAccounts\.testIamPermissions",
    "cloudkms.v1": r"\.keyRings\.(?!importJobs)",
    "cloudresourcemanager.v1": r"manager\.(projects|operations)\.|organizations\.(get$|\w+Iam)|"
    r"\.(clear|get|list|set)OrgPolic",
    "cloudresourcemanager.v3": r"manager\.(projects|operations|tagKeys|tagValues|tagBindings)\.|"
    r"manager\.folders\.(?!\w+Boundary)\w+$|organizations\.(get$|\w+Iam)",
    "dns.v1": DNS,
    "dns.v1beta2": DNS,
    "gkehub.v1": GKE_HUB,
    "gkehub.v1beta": GKE_HUB,
    "iam.v1": r"\.serviceAccounts\.(keys\.)?\w+$|s\.roles\.|\.workloadIdentityPools\.(?!.*(keys|workloadSources))",
    "iamcredentials.v1": r"\.generateAccessToken",
    "iap.v1": r"^iap\.\w+Iam",
    "networkconnectivity.v1": NETWORK_CONNECTIVITY,
    "networkconnectivity.v1beta": NETWORK_CONNECTIVITY,
    "networksecurity.v1": NETWORK_SECURITY,
    "networksecurity.v1beta1": NETWORK_SECURITY,
    "networkservices.v1": NETWORK_SERVICES,
    "networkservices.v1beta1": NETWORK_SERVICES,
    "orgpolicy.v2": r"\.policies\.",
    "pubsub.v1": r"\.topics\.\w+$",
    "run.v1": r"namespaces\.services\.(?!list)|locations\.services\.(get|\w+Iam)",
    "run.v2": r"\.services\.\w+$|operations\.get",
    "secretmanager.v1": r"\.projects\.secrets\.",
    "servicedirectory.v1": SERVICE_DIRECTORY,
    "servicedirectory.v1beta1": SERVICE_DIRECTORY,
    "servicenetworking.v1": r"\.connections\.|operations\.get",
    "serviceusage.v1": r"\.services\.|\.operations\.get",
    "serviceusage.v1beta1": r"generateServiceIdentity|\.operations\.get",
    "storage.v1": r"\.buckets\.(?!re|operations)|\.objects\.(?!.*(Iam|estore|Context))|\.serviceAccount\.|"
    r"\.objectAccessControls\.|(anywhereCaches|[fF]olders|notifications)\.list",
    "vpcaccess.v1": r"\.connectors\.|operations\.get",
    "vpcaccess.v1beta1": r"\.connectors\.|operations\.get",
}
# The versions that clients call and the wheel has no document of, with the one whose shape each is given.
STAND_INS = {"networkconnectivity.v1beta": "networkconnectivity.v1"}
# The methods whose last parameter holds a whole name, slashes and all. It is called `rest`.
OPEN_ENDED = re.compile(r"^iap\.\w+Iam|\.tagBindings\.delete")
OUTPUT_ONLY = re.compile(r"\s*\[?output[ -]only", re.IGNORECASE)


def methods(resource: Json) -> Iterator[Json]:
    yield from resource.get("methods", {}).values()
    for child in resource.get("resources", {}).values():
        yield from methods(child)


def convert(node: Json, used: set[str]) -> Json:
    """Converts one Discovery type, and notes in `used` the schemas that it names."""
    out: Json = {}
    if "$ref" in node:
        used.add(node["$ref"])
        out["$ref"] = f"#/components/schemas/{node['$ref']}"
    elif node["type"] != "any":
        out["type"] = node["type"]
    out.update({key: node[key] for key in ("format", "enum") if key in node})
    for key in ("items", "additionalProperties"):
        if key in node:
            out[key] = convert(node[key], used)
    if "properties" in node:
        out["properties"] = {name: convert(field, used) for name, field in sorted(node["properties"].items())}
    if "#" in str(node.get("default", "")):
        out["default"] = node["default"]
    if node.get("readOnly") or OUTPUT_ONLY.match(node.get("description", "")):
        out["readOnly"] = True
    return out


def path_parameters(path: str) -> list[Json]:
    return [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"\{(\w+)\}", path)
    ]


def route_only(method: Json, path: str) -> Json:
    refusal = {"501": {"description": "Not served"}}
    return {"operationId": method["id"], "parameters": path_parameters(path), "responses": refusal}


def operation(method: Json, path: str, used: set[str]) -> Json:
    def content(key: str) -> Json:
        return {"application/json": {"schema": convert({"$ref": method[key]["$ref"]}, used)}}

    parameters = path_parameters(path)
    for name, parameter in sorted(method.get("parameters", {}).items()):
        if parameter["location"] == "query":
            schema = convert(parameter, used)
            if parameter.get("repeated"):
                schema = {"type": "array", "items": schema}
            required = {"required": True} if parameter.get("required") else {}
            parameters.append({"name": name, "in": "query", **required, "schema": schema})
    out: Json = {"operationId": method["id"], "parameters": parameters}
    if "request" in method:
        out["requestBody"] = {"content": content("request")}
    reply = {"content": content("response")} if "response" in method else {}
    out["responses"] = {"200": {"description": "OK", **reply}}
    return out


def describe(discovery: Json, version: str, keep: str) -> Json:
    prefixes = rf"^({discovery['name']}/|apis/serving\.knative\.dev/)?{discovery['version']}/"
    used: set[str] = set()
    paths: dict[str, Json] = {}
    spellings: dict[str, str] = {}
    for method in sorted(methods(discovery), key=lambda method: str(method["id"])):
        path = "/" + re.sub(prefixes, "", str(method.get("flatPath", method["path"])))
        if OPEN_ENDED.search(method["id"]):
            path = re.sub(r"\{\w+\}", "{rest}", path)
        # OpenAPI allows one spelling of the parameters for each path shape.
        path = spellings.setdefault(re.sub(r"\{\w+\}", "{}", path), path)
        verbs = paths.setdefault(path, {})
        verb = method["httpMethod"].lower()
        if verb in verbs:
            sys.exit(f"{method['id']} has the same route as {verbs[verb]['operationId']}")
        verbs[verb] = operation(method, path, used) if re.search(keep, method["id"]) else route_only(method, path)
    schemas: Json = {}
    while pending := used - schemas.keys():
        schemas.update({name: convert(discovery["schemas"][name], used) for name in pending})
    # Cloud DNS has its base in each method's path.
    service_path = f"dns/{version}" if discovery["name"] == "dns" else discovery["servicePath"]
    base = discovery["rootUrl"] + (service_path.rstrip("/") or version)
    return {
        "openapi": "3.1.0",
        "info": {"title": discovery["name"], "version": version, "x-revision": discovery["revision"]},
        "servers": [{"url": base}],
        "paths": paths,
        "components": {"schemas": schemas},
    }


def render(value: Any, depth: int) -> str:
    """Writes one path or schema a line, which keeps the files small and their diffs readable."""
    if depth == 0 or not isinstance(value, dict):
        return json.dumps(value, separators=(",", ":"))
    deeper = {"components": 2, "schemas": 1, "paths": 1}
    items = value.items() if depth == 3 else sorted(value.items())
    lines = (f"{json.dumps(key)}:{render(item, deeper.get(key, 0))}" for key, item in items)
    return "{\n" + ",\n".join(lines) + "\n}"


def main() -> None:
    if len(sys.argv) != 2 or CLIENT_VERSION not in Path(sys.argv[1]).name:
        sys.exit(f"expected the wheel of google-api-python-client {CLIENT_VERSION}\n\n{__doc__}")
    with zipfile.ZipFile(sys.argv[1]) as wheel:
        for api, keep in APIS.items():
            discovery = json.loads(
                wheel.read(f"googleapiclient/discovery_cache/documents/{STAND_INS.get(api, api)}.json")
            )
            (OUTPUT / f"{api}.json").write_text(render(describe(discovery, api.split(".")[1], keep), 3) + "\n")


if __name__ == "__main__":
    main()
