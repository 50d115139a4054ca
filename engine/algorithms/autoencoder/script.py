"""How an exported script calls the textbook."""

from chalkstep.engine.algorithms.autoencoder.training import hourglass_of
from chalkstep.engine.algorithms.shared.deep.script import write_batches, write_training
from chalkstep.engine.algorithms.shared.scripts.rows import write_data, write_rows
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script, literal


def write_script(script: Script, run: Run) -> None:
    shape, result = hourglass_of(run.job), run.result
    if shape.pixels:
        write_rows(script, run)
        script.add("x = torch.tensor(X / np.abs(X).max()).float()  # pixels from 0 to 1")
    else:
        write_data(script, run)
        script.add(
            """
            centred = X - X.mean(axis=0)
            x = torch.tensor(centred / np.sqrt(np.mean(centred**2))).float()
            """
        )
    model = f"autoencoder({literal(shape.sizes)}, pixels={shape.pixels})"
    batches = write_batches(script, run, "x[rows]")
    write_training(script, run, model, batches, f", sigma={run.job.settings.noise!r}")
    script.add("encoder, decoder = model\ncodes = encoder(x).detach()")
    script.compare("loss", "nn.MSELoss()(decoder(codes), x).item()", result["loss"])
    script.compare("code of the first row", "codes[0].numpy()", result["codes"][0])
