"""The sample cooks to the bytes on record, on every machine and in every build."""

from golden import changed, cook, recorded, unexplained
from support.galley import main
from support.samples import HarborTest, picture


class Golden(HarborTest):
    with_scenes = True

    def test_no_payload_has_changed(self) -> None:
        old, new = recorded(), cook(self.project)
        if complaint := unexplained(old, new):
            self.fail(complaint)
        self.assertEqual(changed(old, new), [], "if that is meant, run ./dev golden")

        # An edit explains the changes of what is made from it, and of nothing else.
        self.project.write({"UI/flag_papa.png": picture()})
        edited = cook(self.project)
        self.assertIn("assets:/Game/UI/icons#texture", changed(new, edited))
        self.assertEqual(unexplained(new, edited), "")
        edited["assets:/Game/UI/anchor"] = edited["assets:/Game/UI/anchor"]._replace(payload="")
        self.assertIn("assets:/Game/UI/anchor\n", unexplained(new, edited))


if __name__ == "__main__":
    main()
