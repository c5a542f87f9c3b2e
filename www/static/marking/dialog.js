// The markup of the marking's window.
import { addDialog } from "../dialogs.js";
import { html } from "../dom.js";

export const dialog = addDialog(html`
  <dialog id="marking" aria-labelledby="marking-title">
    <div class="title"><h2 id="marking-title">Marking and tournaments</h2></div>
    <div class="setup">
      <fieldset id="marking-given">
        <div class="title">
          <h3>Hand-ins</h3>
          <div class="row">
            <button id="marking-choose-handins">Choose a file</button>
            <button id="marking-choose-folder">Choose a folder</button>
          </div>
        </div>
        <div class="title">
          <p id="marking-handins"></p>
          <button id="marking-remove" aria-label="Remove the hand-ins">Remove</button>
        </div>
        <div class="title">
          <h3><span id="marking-kind">Assignment</span> <small id="marking-plan-name"></small></h3>
          <div class="segments" id="marking-views" role="group" aria-label="View">
            <button value="form">Form</button>
            <button value="text">Text</button>
          </div>
        </div>
        <div class="row">
          <button id="marking-open">Open</button>
          <button id="marking-save">Download</button>
          <button id="marking-new-assignment">New assignment</button>
          <button id="marking-new-tournament">New tournament</button>
        </div>
        <div id="marking-form"></div>
        <textarea id="marking-text" aria-label="The file's text" spellcheck="false" rows="16" wrap="off"></textarea>
        <p id="marking-named" class="hint"></p>
      </fieldset>
      <div class="launch">
        <p id="marking-fault" role="alert"></p>
        <progress id="marking-progress" aria-label="Games played"></progress>
        <p id="marking-status" role="status"></p>
        <button id="marking-retry">Play forfeits again</button>
        <button id="marking-stop">Stop</button>
        <button id="marking-start" class="primary">Mark</button>
      </div>
    </div>
    <div id="marking-empty">
      <div id="marking-invitation">
        <h3>Drop the class's zip and the assignment here</h3>
        <p>
          Take the zip as Moodle or Canvas gives it. Each bot runs in a sandbox of its own, and nothing leaves this
          browser.
        </p>
        <p>Students can drop their own bot instead, to see their mark before they hand in.</p>
      </div>
      <dl id="marking-students" aria-label="Each student's bot"></dl>
    </div>
    <div id="marking-results" hidden>
      <div class="row">
        <button id="marking-back">← All results</button>
        <div class="row" id="marking-downloads"></div>
      </div>
      <div id="marking-report"></div>
    </div>
    <input type="file" hidden />
  </dialog>
`);
