package io.lakeport.storage;

import static io.lakeport.storage.PathSyntax.POSIX;
import static io.lakeport.storage.PathSyntax.WINDOWS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The forms are those of Microsoft's "File path formats on Windows systems" and of RFC 8089, appendix E. */
class PathSyntaxTest {
    @ParameterizedTest
    @CsvSource({
        "c:\\data\\lh, /C:/data/lh, C:\\data\\lh",
        "D:/data, /D:/data, D:\\data",
        "C:\\, /C:/, C:\\",
        "C:, /C:, C:\\",
        "\\\\nas\\lakes\\lh, /UNC/nas/lakes/lh, \\\\nas\\lakes\\lh",
        "//nas/lakes, /UNC/nas/lakes, \\\\nas\\lakes",
        "..\\..\\other, ../../other, ..\\..\\other"
    })
    void windowsHasDrivesSharesAndBackslashes(String written, String inside, String again) {
        assertThat(WINDOWS.read(written)).isEqualTo(inside);
        assertThat(WINDOWS.write(inside)).isEqualTo(again);
        assertThat(POSIX.write(POSIX.read(written))).isEqualTo(written);
    }

    @Test
    void aFileUrlNamesAShareOnlyOnWindows() {
        assertThat(WINDOWS.readUrl("", "/c:/data")).contains("/C:/data");
        assertThat(WINDOWS.readUrl("nas", "/lakes/lh")).contains("/UNC/nas/lakes/lh");
        assertThat(POSIX.readUrl("nas", "/lakes/lh")).isEmpty();
    }
}
