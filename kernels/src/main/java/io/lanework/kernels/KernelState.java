package io.lanework.kernels;

/** Whether a kernel runs its vector code, and if not, why its scalar twin runs. Later releases may add states. */
public enum KernelState {
    /** Calls run the vector code. */
    VECTOR,

    /** The JVM has not compiled the vector code yet. Using the kernel or {@linkplain Simd#warmUp warming it up} ends that. */
    COLD,

    /** This CPU, this JDK or the flags of this JVM rule the vector code out. */
    UNSUPPORTED,

    /** The JVM did not turn the vector code into vector instructions in good time, and the kernel has stopped trying. */
    GIVEN_UP
}
