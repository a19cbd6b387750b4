package io.lanework.codegen;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/**
 * Expands the macros of one generated class. Indexes count elements.
 *
 * <ul>
 *   <li>{@code $asNative(a, b);} tells C2 that segments are native, and vanishes for arrays.
 *   <li>{@code $standAlone();} is {@code Inlining.standAlone()}. Each public method that has a loop gets it unasked.
 *   <li>{@code $get(data, i)}, {@code $set(data, i, value)}, {@code $load(data, i)} and {@code $store(data, i, vector)}
 *       access the variant's type and storage. With the suffix {@code Int} or {@code Long} they access a segment of
 *       that type. {@code $loadWide} and {@code $storeWide} move the type in long lanes, as {@code $loadWideInt} does.
 *   <li>{@code $exact(IntVector, species, vector)} pins the class of a vector that was loaded, broadcast or converted.
 *       Otherwise C2 takes it from type profiles, and boxes the vector where they are missing or show two widths. {@code
 *       $load}, {@code $store} and {@code $broadcast(value)} do this themselves.
 *   <li>{@code $carried(vector)} does the same for a vector of the variant's type that a loop carries to its next turn. C2
 *       must know that one's class at once, even where it has put off inlining the operation that gives it.
 *   <li>{@code $define(name, a, b, expression);}, defines {@code $name(a, b)}. For statements, the last argument is
 *       {@code () -> { ... }}. It may use only its arguments, its own locals and constants. An
 *       initializer block that holds only definitions vanishes.
 *   <li>{@code $mask(word)} makes a mask of the low bits of a long.
 *   <li>{@code $toInts(vector)} keeps the low 32 bits of each lane. {@code $asInts(vector)} and {@code $asLongs(vector)} keep all bits.
 *   <li>{@code $warmUpData(data)} gives the random values of a {@code WarmUpData} in the variant's storage.
 *   <li>{@code $sortNetwork(4);} sorts the vectors {@code v0} to {@code v3} as one sequence. {@code $bitonicNetwork}
 *       does so for a bitonic sequence, and {@code $blockNetworks(2, 8);} sorts each 8 lanes of two vectors apart.
 *       Their shuffles become constants at the end of the class.
 * </ul>
 */
final class Macros {
    private static final Pattern CALL = Pattern.compile("\\$(\\w+)\\(");
    private static final Pattern ACCESS = Pattern.compile("(get|set|load|store)(Wide)?(Int|Long)?");
    private static final Pattern VECTORS = Pattern.compile("\\$load|\\b(Byte|Int|Long)Vector\\b");
    private static final Pattern VARIABLE = Pattern.compile("(?<![\\w.])[a-z]\\w*+(?!\\()");
    private static final Pattern DECLARATION = Pattern.compile("\\b(?:int|long|\\w+Vector) (\\w+)");
    private static final String TO_INTS = ".convertShape(VectorOperators.L2I, Species.HALF_INTS, 0)";
    private static final List<String> IMPORTS = List.of(
            "io.lanework.kernels.internal.jit.Bits",
            "io.lanework.kernels.internal.jit.Inlining",
            "io.lanework.kernels.internal.jit.NativeMemory",
            "io.lanework.kernels.internal.jit.Segments",
            "io.lanework.kernels.internal.jit.Unchecked",
            "io.lanework.kernels.internal.jit.CpuFeature",
            "io.lanework.kernels.internal.jit.KernelDispatch",
            "io.lanework.kernels.internal.jit.Species",
            "io.lanework.kernels.internal.jit.VectorKernel",
            "io.lanework.kernels.internal.jit.WarmUpData",
            "java.lang.foreign.MemorySegment",
            "jdk.incubator.vector.DoubleVector",
            "jdk.incubator.vector.FloatVector",
            "jdk.incubator.vector.IntVector",
            "jdk.incubator.vector.LongVector",
            "jdk.incubator.vector.VectorMask",
            "jdk.incubator.vector.VectorOperators",
            "jdk.incubator.vector.VectorShuffle");

    /**
     * Macros parenthesize and cast their arguments; a constant times a lane count cannot overflow; and a scalar kernel names its
     * vector subclass only in a lambda that runs after both are initialized.
     */
    private static final String NO_FAULTS_HERE =
            "@SuppressWarnings({\"UnnecessaryParentheses\", \"OperatorPrecedence\", \"NarrowCalculation\", \"ClassInitializationDeadlock\", \"cast\"})";

    /** The head of a public method that has a loop. */
    private static final Pattern PUBLIC_LOOP = Pattern.compile(
            "(?m)^    public [^;{=]*\\) \\{\\n(?=(?:(?:        .*)?\\n)*? +(?:for|while|do) )(?! +Inlining)");

    private final Map<String, List<String>> definitions = new HashMap<>();
    private final Variables variant;
    private final List<String> constants = new ArrayList<>();

    /** A method with vectors may grow past what C2 inlines into, and then only the JDK's own accessors are still inlined. */
    private boolean hasVectors;

    Macros(Variables variant) {
        this.variant = variant;
    }

    String expandFile(String source) {
        hasVectors = VECTORS.matcher(source).find();
        StringBuilder file = new StringBuilder();
        // An expansion that ends in its own semicolon leaves the template's behind as an empty statement.
        String expanded = expand(source).replaceAll("(?m)^ *;\n", "").replaceAll("(?m)^ *static \\{(\\s|//.*)*}\n", "");
        file.append(IdleCalls.addTo(PUBLIC_LOOP.matcher(expanded).replaceAll("$0        Inlining.standAlone();\n")));
        for (String constant : new LinkedHashSet<>(constants)) {
            file.insert(file.lastIndexOf("}"), "\n    private static final " + constant + ";\n");
        }
        int afterPackage = file.indexOf("\n\n", file.indexOf("\npackage ")) + 2;
        for (String type : IMPORTS.reversed()) {
            String simpleName = type.substring(type.lastIndexOf('.') + 1);
            if (Pattern.compile("\\b" + simpleName + "\\b").matcher(file).find() && file.indexOf(type + ";") < 0) {
                file.insert(afterPackage, "import " + type + ";\n");
            }
        }
        return file.toString().replaceFirst("(?m)^(\\w+ )*class ", NO_FAULTS_HERE + "\n$0");
    }

    private String expand(String text) {
        StringBuilder result = new StringBuilder();
        Matcher call = CALL.matcher(text);
        int done = 0;
        while (call.find(done)) {
            result.append(text, done, call.start());
            List<String> arguments = new ArrayList<>();
            done = readArguments(text, call.end(), arguments);
            if (done < 0) {
                throw new IllegalArgumentException(call.group() + " is never closed");
            }
            String indent = " ".repeat(call.start() - text.lastIndexOf('\n', call.start()) - 1);
            result.append(apply(call.group(1), arguments).replace("\n", "\n" + indent));
        }
        return result.append(text, done, text.length()).toString();
    }

    /** Collects the expanded arguments that begin at {@code start}, and returns the position after them, or -1. */
    private int readArguments(String text, int start, List<String> arguments) {
        int depth = 0;
        for (int at = start; at < text.length(); at++) {
            char c = text.charAt(at);
            if (depth == 0 && (c == ',' || c == ')')) {
                arguments.add(expand(text.substring(start, at).strip()));
                start = at + 1;
                if (c == ')') {
                    return start;
                }
            }
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        }
        return -1;
    }

    private String apply(String macro, List<String> arguments) {
        Matcher access = ACCESS.matcher(macro);
        if (access.matches()) {
            Variables element = access.group(3) == null
                    ? variant
                    : Variables.NONE.with("type", access.group(3).equals("Int") ? "int" : "long");
            boolean widened = access.group(2) != null && element.satisfy("type=int");
            String pattern = widened ? wideAccess(access.group(1)) : access(access.group(1), element);
            String index = parenthesized(arguments.get(1));
            String type = widened ? "LongVector" : "$Vector$";
            String species = widened ? "Species.LONGS" : "$SPECIES$";
            if (access.group(1).equals("load")) {
                pattern = exact(type, species, pattern);
            } else if (access.group(1).equals("store")) {
                // As a plain Vector, a store stays a call in C1, which gives up on a method that inlines too many.
                boolean toSegment = element.satisfy("storage=segment");
                pattern = pattern.replace("%3$s", toSegment ? pinned(species, "%3$s") : exact(type, species, "%3$s"));
            }
            return element.substitute(pattern).formatted(arguments.getFirst(), index, arguments.getLast());
        }
        StringBuilder code = new StringBuilder();
        switch (macro) {
            case "asNative" -> {
                if (variant.satisfy("storage=segment")) {
                    arguments.forEach(name -> code.append(name + " = Segments.asNative(" + name + ");\n"));
                }
            }
            case "standAlone" -> code.append("Inlining.standAlone()");
            case "exact" -> code.append(exact(arguments.get(0), arguments.get(1), arguments.get(2)));
            case "carried" -> code.append(variant.substitute(exact("$Vector$", "$SPECIES$", arguments.getFirst())));
            case "broadcast" -> {
                String broadcast = exact("$Vector$", "$SPECIES$", "$Vector$.broadcast($SPECIES$, %s)");
                code.append(variant.substitute(broadcast).formatted(arguments.getFirst()));
            }
            case "mask" -> code.append(mask(arguments.getFirst()));
            case "toInts" ->
                code.append(
                        variant.satisfy("type=int") ? arguments.getFirst() : halfInts(arguments.getFirst() + TO_INTS));
            case "asInts" ->
                code.append(exact("IntVector", "Species.INTS", arguments.getFirst() + bitsAs("Species.INTS")));
            case "asLongs" ->
                code.append(exact("LongVector", "Species.LONGS", arguments.getFirst() + bitsAs("Species.LONGS")));
            case "warmUpData" -> {
                String member = variant.byStorage(".random", ".random$Type$s()", ".random$Float$s()");
                code.append(arguments.getFirst()).append(variant.substitute(member));
            }
            case "sortNetwork" -> network(arguments, code).sort();
            case "blockNetworks" -> network(arguments, code).sortBlocks(Integer.parseInt(arguments.getLast()));
            case "bitonicNetwork" -> network(arguments, code).sortBitonic();
            case "define" -> define(arguments.getFirst(), arguments.subList(1, arguments.size()));
            default -> code.append(applyDefined(macro, arguments));
        }
        return code.toString();
    }

    /** Without mask registers, {@code fromLong} takes a PDEP, which is very slow on AMD's CPUs before Zen 3. */
    private String mask(String word) {
        constants.add(variant.substitute("$Vector$ LANE_BITS = $Vector$.broadcast($SPECIES$, 1)"
                + ".lanewise(VectorOperators.LSHL, $Vector$.zero($SPECIES$).addIndex(1))"));
        String lanes = apply("broadcast", List.of(variant.get("narrow") + parenthesized(word)));
        return "(Species.BITS == 512 ? VectorMask.fromLong(%s, %s) : %s.and(LANE_BITS).eq(LANE_BITS))"
                .formatted(variant.get("SPECIES"), word, lanes);
    }

    /** Refuses a body that would capture a variable of its caller. */
    private void define(String macro, List<String> definition) {
        String body = definition.getLast().replaceAll("//.*", "");
        Set<String> known = new HashSet<>(definition.subList(0, definition.size() - 1));
        DECLARATION.matcher(body).results().forEach(local -> known.add(local.group(1)));
        for (MatchResult variable : VARIABLE.matcher(body).results().toList()) {
            if (!known.contains(variable.group()) && !SourceVersion.isKeyword(variable.group())) {
                throw new IllegalArgumentException(
                        "$" + macro + " uses " + variable.group() + ", so it must take that as an argument");
            }
        }
        definitions.put(macro, definition);
    }

    private String applyDefined(String macro, List<String> arguments) {
        List<String> definition = definitions.get(macro);
        if (definition == null || definition.size() != arguments.size() + 1) {
            throw new IllegalArgumentException("no macro $" + macro + " takes " + arguments);
        }
        String body = definition.getLast().replaceFirst("(?s)^\\(\\) -> (.*)", "$1\n");
        return Pattern.compile("\\w+").matcher(body).replaceAll(word -> {
            int parameter = definition.subList(0, arguments.size()).indexOf(word.group());
            return parameter < 0 ? word.group() : parenthesized(arguments.get(parameter));
        });
    }

    static String exact(String type, String species, String vector) {
        return "((" + type + ") " + pinned(species, vector) + ")";
    }

    private static String pinned(String species, String vector) {
        return species + ".vectorType().cast(" + vector + ")";
    }

    private static String halfInts(String vector) {
        return exact("IntVector", "Species.HALF_INTS", vector);
    }

    private static String parenthesized(String expression) {
        return expression.matches("\\w+") ? expression : "(" + expression + ")";
    }

    private Network network(List<String> arguments, StringBuilder code) {
        int registers = Integer.parseInt(arguments.getFirst());
        return new Network(registers, variant.lanes(), new VectorCode(variant, constants, code));
    }

    private String access(String verb, Variables element) {
        return switch (verb) {
            case "get" ->
                element.byStorage(
                        hasVectors
                                ? "%s.get(Segments.$TYPE$, %s * $bytes$L)"
                                : "NativeMemory.get$Type$(%s, %s * $bytes$L)",
                        "%s[(int) %s]",
                        "$Float$.$float$ToRaw$Type$Bits(%s[(int) %s])");
            case "set" ->
                element.byStorage(
                        hasVectors
                                ? "%s.set(Segments.$TYPE$, %s * $bytes$L, %s)"
                                : "NativeMemory.set$Type$(%s, %s * $bytes$L, %s)",
                        "%s[(int) %s] = %s",
                        "%s[(int) %s] = $Float$.$type$BitsTo$Float$(%s)");
            case "load" ->
                element.byStorage(
                        "$Vector$.fromMemorySegment($VEILED$, %s, %s * $bytes$L, Segments.ORDER)",
                        "$Vector$.fromArray($VEILED$, %s, (int) %s)",
                        floats("$Float$Vector.fromArray(Species.$FLOAT$S, %s, (int) %s)") + bitsAs("$SPECIES$"));
            default ->
                element.byStorage(
                        "%3$s.intoMemorySegment(%1$s, %2$s * $bytes$L, Segments.ORDER)",
                        "%3$s.intoArray(%1$s, (int) %2$s)",
                        floats("%3$s" + bitsAs("Species.$FLOAT$S")) + ".intoArray(%1$s, (int) %2$s)");
        };
    }

    /** Not {@code reinterpretAsInts} and its like: in JDK 27 they make a virtual call, which boxes once the JVM has seen two types. */
    private static String bitsAs(String species) {
        return ".reinterpretShape(" + species + ", 0)";
    }

    private static String floats(String vector) {
        return exact("$Float$Vector", "Species.$FLOAT$S", vector);
    }

    private static String wideAccess(String verb) {
        return verb.equals("load")
                ? halfInts("IntVector.fromMemorySegment(Species.HALF_INTS, %s, %s * 4L, Segments.ORDER)")
                        + ".convertShape(VectorOperators.I2L, Species.LONGS, 0)"
                : halfInts("%3$s" + TO_INTS) + ".intoMemorySegment(%1$s, %2$s * 4L, Segments.ORDER)";
    }
}
