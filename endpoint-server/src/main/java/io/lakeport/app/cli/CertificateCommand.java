package io.lakeport.app.cli;

import io.lakeport.wire.tls.ServerCertificate;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "certificate", description = "Prints the server's certificate as PEM, for clients to trust.")
final class CertificateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private SettingsOptions settings = new SettingsOptions();

    CertificateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        terminal.out()
                .print(ServerCertificate.existing(
                                settings.read(terminal.environment()).build())
                        .publicPem());
        return Lakeport.FINE;
    }
}
