/** How all modules reach memory and check arguments. Not API. */
@NullMarked
package io.lanework.kernels.internal;

import org.jspecify.annotations.NullMarked;
