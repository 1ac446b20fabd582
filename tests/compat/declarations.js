// Usage: node declarations.js OLD.ts NEW.ts
// Prints each way in which the second module's exports are not the first's with additions.
//
// Asking the compiler whether one can be assigned to the other will not do. It would refuse a new error code,
// and any class with a private member, and accept the loss of an optional field.

import ts from 'typescript';

const { TypeFlags, SymbolFlags, SignatureKind, ModifierFlags } = ts;
const options = { strict: true, module: ts.ModuleKind.NodeNext, types: [], skipDefaultLibCheck: true };
const program = ts.createProgram(process.argv.slice(2), options);
const checker = program.getTypeChecker();
const [oldModule, newModule] = program
    .getRootFileNames()
    .map((file) => checker.getSymbolAtLocation(program.getSourceFile(file)));

const is = (type, flags) => (type.flags & flags) !== 0;
const isObject = (type) => is(type, TypeFlags.Object | TypeFlags.Intersection);
const isStandardGeneric = (type) =>
    (type.objectFlags & ts.ObjectFlags.Reference) !== 0 &&
    type.symbol?.declarations.some((each) => program.isSourceFileDefaultLibrary(each.getSourceFile()));
const isOptional = (symbol) => (symbol.flags & SymbolFlags.Optional) !== 0;
const has = (declaration, modifier) => declaration && (ts.getCombinedModifierFlags(declaration) & modifier) !== 0;
const isPublic = (symbol) => !symbol.name.startsWith('#') && !has(symbol.valueDeclaration, ModifierFlags.Private);
const isReadonly = (symbol) =>
    has(symbol.valueDeclaration, ModifierFlags.Readonly) ||
    (symbol.flags & SymbolFlags.Accessor) === SymbolFlags.GetAccessor;
const propertiesOf = (type) =>
    new Map(type.getProperties().filter(isPublic).map((each) => [each.name.replace(/@\d+$/, ''), each]));
const under = (name, found) => found.map((fault) => name + fault);
const changed = (old, now) => [`: was ${checker.typeToString(old)}, and is ${checker.typeToString(now)}`];

// A union's members, with a generic one as the most that it could be.
function alternativesOf(type) {
    if (type.isUnion()) return type.types.flatMap(alternativesOf);
    if (!is(type, TypeFlags.Instantiable)) return [type];
    const bound = checker.getBaseConstraintOfType(type) ?? checker.getUnknownType();
    return bound === type ? [type] : alternativesOf(bound);
}

// Set within a protected member. A subclass passes on what the package made, so that may gain fields.
let mayGrow = false;

// Here and below, `given` means that the program gives such a value. Otherwise it gets one.
function compareProperties(old, now, given) {
    const [before, after] = [propertiesOf(old), propertiesOf(now)];
    const kept = [...before].flatMap(([name, was]) => {
        const property = after.get(name);
        if (!property) return [`.${name}: is gone`];
        if (given && isOptional(was) && !isOptional(property)) return [`.${name}: is now required`];
        if (!given && !isReadonly(was) && isReadonly(property)) return [`.${name}: is now read-only`];
        const outer = mayGrow;
        mayGrow ||= Boolean(has(was.valueDeclaration, ModifierFlags.Protected));
        const found = compare(checker.getTypeOfSymbol(was), checker.getTypeOfSymbol(property), given);
        mayGrow = outer;
        return under(`.${name}`, found);
    });
    if (mayGrow) return kept;
    const required = [...after].filter(([name, property]) => given && !before.has(name) && !isOptional(property));
    return [...kept, ...required.map(([name]) => `.${name}: is new and required`)];
}

function compareSignatures(old, now, given) {
    if (!given && now.minArgumentCount > old.minArgumentCount) return [': needs more arguments'];
    if (now.parameters.length < old.parameters.length) return [': has fewer parameters'];
    const typeOf = (signature, i) => checker.getTypeOfSymbol(signature.parameters[i]);
    const ignored = is(old.getReturnType(), TypeFlags.Void);
    return [
        ...old.parameters.flatMap(({ name }, i) => under(`(${name})`, compare(typeOf(old, i), typeOf(now, i), !given))),
        ...(ignored ? [] : under('()', compare(old.getReturnType(), now.getReturnType(), given))),
    ];
}

// The faults of the candidate that has fewest.
function bestOf(candidates, faultsOf) {
    return candidates.map(faultsOf).sort((a, b) => a.length - b.length)[0];
}

function compareObjects(old, now, given) {
    const areTuples = checker.isTupleType(old) && checker.isTupleType(now);
    if (areTuples || (isStandardGeneric(old) && old.target === now.target)) {
        const after = checker.getTypeArguments(now);
        const items = checker.getTypeArguments(old).map((each, i) => after[i] && compare(each, after[i], given));
        return items.flatMap((found) => found ?? changed(old, now));
    }
    if (isStandardGeneric(old)) {
        const [from, to] = given ? [old, now] : [now, old];
        return checker.isTypeAssignableTo(from, to) ? [] : changed(old, now);
    }
    const calls = [SignatureKind.Call, SignatureKind.Construct].flatMap((kind) => {
        const callable = (type) =>
            checker.getSignaturesOfType(type, kind).filter((each) => !has(each.declaration, ModifierFlags.Private));
        return callable(old).flatMap(
            (was) => bestOf(callable(now), (each) => compareSignatures(was, each, given)) ?? [': cannot be called'],
        );
    });
    return [...compareProperties(old, now, given), ...calls];
}

function compareAlternatives(old, now, given) {
    const [before, after] = [alternativesOf(old), alternativesOf(now)];
    const kept = before.flatMap((was) => {
        if (after.includes(was)) return [];
        if (isObject(was)) {
            return bestOf(after.filter(isObject), (each) => compareObjects(was, each, given)) ?? changed(old, now);
        }
        const harmless = given ? checker.isTypeAssignableTo(was, now) : is(was, TypeFlags.Undefined | TypeFlags.Null);
        return harmless ? [] : [`: is no longer ${checker.typeToString(was)}`];
    });
    // A program must already allow for codes and kinds that it does not know.
    const areAlike = (a, b) => a === b || (isObject(a) && isObject(b)) || (a.isLiteral() && a.flags === b.flags);
    const strange = given ? [] : after.filter((type) => !before.some((was) => areAlike(was, type)));
    return [...kept, ...strange.map((type) => `: can now be ${checker.typeToString(type)}`)];
}

const results = new Map();

function compare(old, now, given) {
    const key = `${old.id} ${now.id} ${given} ${mayGrow}`;
    if (!results.has(key)) {
        results.set(key, []); // for a type that contains itself
        results.set(key, compareAlternatives(old, now, given));
    }
    return results.get(key);
}

function exportedTypes(module) {
    const resolve = (symbol) => (is(symbol, SymbolFlags.Alias) ? checker.getAliasedSymbol(symbol) : symbol);
    const symbols = checker.getExportsOfModule(module).filter((each) => is(resolve(each), SymbolFlags.Type));
    return new Map(symbols.map((each) => [each.name, checker.getDeclaredTypeOfSymbol(resolve(each))]));
}

const newTypes = exportedTypes(newModule);
const faults = [
    ...ts.getPreEmitDiagnostics(program).map((each) => ts.flattenDiagnosticMessageText(each.messageText, '\n')),
    ...compare(checker.getTypeOfSymbol(oldModule), checker.getTypeOfSymbol(newModule), false),
    ...[...exportedTypes(oldModule)].flatMap(([name, old]) =>
        under(name, newTypes.has(name) ? compare(old, newTypes.get(name), false) : [': is gone']),
    ),
];
// One change can show by hundreds of paths.
const shortestFirst = faults.map((fault) => fault.replace(/^\./, '')).sort((a, b) => a.length - b.length);
const byEnding = new Map(shortestFirst.reverse().map((fault) => [fault.replace(/^[^:]*\./, ''), fault]));
for (const fault of byEnding.values()) console.log(fault);
