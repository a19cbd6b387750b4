package io.lanework.bench.suite;

import io.lanework.bench.lab.Results;
import io.lanework.kernels.Simd;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor;
import oshi.hardware.HardwareAbstractionLayer;
import oshi.util.FormatUtil;

/** What a reader needs to know to repeat a run. */
final class Machine {
    private Machine() {}

    /** The heading of this machine's column on the benchmarks page. Virtual machines hide a CPU's name, so the user gives it. */
    static String column(String cpu) {
        boolean x86 = List.of("amd64", "x86_64").contains(System.getProperty("os.arch"));
        int bits = Simd.vectorBits();
        String vectors =
                bits == 0 ? "scalar" : x86 && bits >= 256 ? (bits == 512 ? "AVX-512" : "AVX2") : bits + "-bit vectors";
        return cpu.strip() + ", " + vectors;
    }

    static Map<String, String> facts(String command, Results results) {
        HardwareAbstractionLayer hardware = new SystemInfo().getHardware();
        CentralProcessor.ProcessorIdentifier model = hardware.getProcessor().getProcessorIdentifier();
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put(
                "CPU",
                model.getName() + " (family " + model.getFamily() + ", model " + model.getModel() + "), "
                        + Runtime.getRuntime().availableProcessors() + " threads; " + Simd.describe());
        facts.put("Memory", FormatUtil.formatBytes(hardware.getMemory().getTotal()));
        facts.put(
                "JDK",
                System.getProperty("java.vendor") + " " + Runtime.version() + " on " + System.getProperty("os.name")
                        + " " + System.getProperty("os.arch"));
        facts.put(
                "Flags",
                results.runs().stream()
                        .findFirst()
                        .map(run -> String.join(" ", run.getParams().getJvmArgs()))
                        .orElse("none"));
        facts.put(
                "Commit", Objects.requireNonNullElse(Machine.class.getPackage().getImplementationVersion(), "unknown"));
        facts.put("Command", command);
        facts.put("Date", LocalDate.now(ZoneOffset.UTC).toString());
        return facts;
    }
}
