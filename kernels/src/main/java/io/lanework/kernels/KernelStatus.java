package io.lanework.kernels;

/**
 * The state of one kernel at one moment.
 *
 * @param name what the kernel does, in words that may change between releases
 * @param state whether it runs vectors
 * @param reason why it is in that state, in words meant for people
 */
public record KernelStatus(String name, KernelState state, String reason) {
    @Override
    public String toString() {
        return name + ": " + state + " (" + reason + ")";
    }
}
