package io.lanework.codegen;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes a class of vector code a {@code VectorKernel}. Each method for a batch returns at once if its first object
 * argument is null, and {@code idle()} calls them all that way.
 */
final class IdleCalls {
    /** Written out, so that the JVM compiles the methods before it would inline them into {@code idle()}. */
    private static final int CALLS = 8;

    private static final Pattern METHOD = Pattern.compile(
            "(?ms)^(    (?:\\w+ )*(?<result>\\w+) (?<name>\\w+)\\((?<parameters>[^)]*)\\) \\{\n)(?<body>.*?^    }\n)");
    private static final Pattern USES_VECTORS = Pattern.compile("\\b(Byte|Int|Long|Float|Double)Vector\\b");
    private static final Pattern LOOP = Pattern.compile("\\b(for|while) \\(");
    private static final Pattern HEADER =
            Pattern.compile("(?m)^((?:\\w+ )*class \\w+ (extends|implements) (\\w+)) \\{$");

    private final List<String> calls = new ArrayList<>();

    private IdleCalls() {}

    /** Returns a class that has no vector code unchanged. */
    static String addTo(String source) {
        Matcher header = HEADER.matcher(source);
        if (!USES_VECTORS.matcher(source).find() || !header.find()) {
            return source;
        }
        boolean inherits = header.group(3).startsWith("Vector");
        String declared =
                inherits ? "" : header.group(2).equals("extends") ? " implements VectorKernel" : ", VectorKernel";
        IdleCalls idle = new IdleCalls();
        StringBuilder file = new StringBuilder(METHOD.matcher(header.replaceFirst("$1" + declared + " {"))
                .replaceAll(
                        method -> Matcher.quoteReplacement(takesABatch(method) ? idle.guard(method) : method.group())));
        String body = (inherits ? "        super.idle();\n" : "")
                + String.join("", idle.calls).repeat(CALLS);
        String method =
                "\n    @Override\n    @SuppressWarnings(\"NullAway\")\n    public void idle() {\n" + body + "    }\n";
        return file.insert(file.lastIndexOf("}"), method).toString();
    }

    /** Helpers for one row are left alone. They get calls enough, and C2 must see their code as hot to inline it. */
    private static boolean takesABatch(MatchResult method) {
        boolean loops = LOOP.matcher(method.group("body")).find();
        return USES_VECTORS.matcher(method.group("body")).find()
                ? loops || method.group("result").equals("void")
                : loops && method.group().startsWith("    public");
    }

    private String guard(MatchResult method) {
        List<String> arguments = new ArrayList<>();
        String object = null;
        for (String parameter : method.group("parameters").split(",", -1)) {
            String[] typeAndName = parameter.strip().split(" ", -1);
            arguments.add(zeroOf(typeAndName[0]));
            if (object == null && arguments.getLast().equals("null") && typeAndName.length == 2) {
                object = typeAndName[1];
            }
        }
        if (object == null) {
            return method.group(); // no kernel: it has no memory to work on
        }
        calls.add("        " + method.group("name") + "(" + String.join(", ", arguments) + ");\n");
        String result = method.group("result").equals("void") ? "" : " " + zeroOf(method.group("result"));
        return method.group(1) + "        if (" + object + " == null) {\n            return" + result + ";\n        }\n"
                + method.group("body");
    }

    private static String zeroOf(String type) {
        return switch (type) {
            case "int", "long" -> "0";
            case "byte" -> "(byte) 0";
            case "boolean" -> "false";
            default -> "null";
        };
    }
}
